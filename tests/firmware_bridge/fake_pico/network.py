"""The Pico W's radio, for MicroPython's unix port. The sockets under it are the host's own."""

STA_IF = 0


class WLAN:
    PM_NONE = 0x10

    def __init__(self, interface):
        self._active = self._joined = False

    def active(self, active):
        self._active = active

    def connect(self, ssid, key):
        self._joined = self._active and (ssid, key) == ("Café Saloon", "sarsaparilla")

    def isconnected(self):
        return self._joined

    def config(self, pm):
        with open("power_save", "w") as file:  # noqa: PTH123 (MicroPython has no pathlib)
            file.write("off" if pm == WLAN.PM_NONE else "on")
