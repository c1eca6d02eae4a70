"""A real-time webcam face tracker for the CPU."""
