"""The experiments of the MuKAM paper, with the features and kernels that it compares and rejects."""
