"""The Multi-Kernel Appearance Model of Rapp, Bailly, Senechal and Prevost (2013), made fit for live video."""
