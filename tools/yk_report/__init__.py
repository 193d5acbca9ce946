"""Says where an interpreter built with Yoke spends its time, and which hints may help."""
