from fftcheck._command import main

main()
