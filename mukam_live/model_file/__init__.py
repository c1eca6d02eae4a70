"""Model files: one versioned .npz container, never pickle."""
