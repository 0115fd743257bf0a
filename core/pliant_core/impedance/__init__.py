"""The impedance law: from a command and site wrenches to virtual targets."""
