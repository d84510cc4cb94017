"""From a household and its changes to the kernel's inputs, with every default noted as an assumption."""
