# The full tier in three shards on self-hosted GPU runners, which must all have one GPU model and driver.
# Copy it to .github/workflows/ in a checkout of fftcheck.
name: fftcheck
on: workflow_dispatch

jobs:
  shard:
    runs-on: [self-hosted, linux]
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    env:
      FFTCHECK_REQUIRE_GPU: "1"
    steps:
      - uses: actions/checkout@v4
      - run: scripts/run.sh run --tier full --shard ${{ matrix.shard }}/3 --out shard-${{ matrix.shard }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}

  merge:
    needs: shard
    if: always()
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
      - run: scripts/run.sh merge shard-*/ --out merged
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: merged
