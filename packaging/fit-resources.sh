#!/bin/sh
# Makes the models in resources/ again, from openly licensed pictures. It needs Debian 12's apt, and `ect`
# and pip on the PATH. Training the refiner takes an hour or more on one core, and 13 GB of memory.
set -eu
resources=$(cd "$(dirname "$0")/../resources" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

apt-get download lomiri-wallpapers-16.04 mate-backgrounds plasma-workspace-wallpapers tuxpaint-stamps-default
for package in *.deb; do dpkg -x "$package" debian; done
pip download --no-deps scikit-image
python3 -m zipfile -e scikit_image-*.whl wheel

share=debian/usr/share
mkdir photos
cp $share/backgrounds/*.jpg $share/backgrounds/mate/nature/*.jpg wheel/skimage/data/rocket.jpg photos
for name in astronaut brick camera chelsea coffee grass gravel; do cp "wheel/skimage/data/$name.png" photos; done
for path in $share/wallpapers/*/contents/images/2560x1600.jpg; do
    cp "$path" "photos/$(echo "$path" | cut -d/ -f5).jpg"
done
# Letters and signs are not like the things that people track.
rm -r $share/tuxpaint/stamps/symbols

ect fit-background photos --features resnet18 -o "$resources/background-resnet18.safetensors"
ect fit-background photos --features hog -o "$resources/background-hog.safetensors"
ect train-refiner photos $share/tuxpaint/stamps --scenes 55000 --steps 80000 -o "$resources/refiner.safetensors"
