"""The trained networks and everything between them and the sensors and motors."""
