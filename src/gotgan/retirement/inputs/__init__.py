"""From a household and its changes to plain values, with every default noted as an assumption."""
