# NOT YET RUN: the bundle has been built and checked only on Linux.
name: Windows and macOS bundles (not yet run)

on: workflow_dispatch

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, product: ect-labeller }
          - { os: macos-latest, product: ECT Labeller.app }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install ".[bundle]"
      - run: pyinstaller --noconfirm packaging/ect-labeller.spec
      - name: Track the demo with the bundle's command
        run: |
          python -c "import shutil; from tracker.scenes import scene_video; shutil.copy(scene_video('demo'), 'demo.mp4')"
          box=$(python -c "from tracker.scenes import scene_truth; print(*scene_truth('demo').box(0), sep=',', end='')")
          dist/ect-labeller/ect doctor
          dist/ect-labeller/ect track demo.mp4 --box "$box" -o demo.csv
      # An artifact loses links and permissions, which an archive inside it keeps.
      - run: tar -C dist -czf ect-labeller.tar.gz "${{ matrix.product }}"
      - uses: actions/upload-artifact@v4
        with:
          name: ect-labeller-${{ runner.os }}
          path: ect-labeller.tar.gz
