"""What describes a window: HOG, ResNet-18 or VGG-F, and their weight files."""
