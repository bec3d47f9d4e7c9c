"""What every layer needs of files: who may read them, where scratch goes, and whether one is whole."""
