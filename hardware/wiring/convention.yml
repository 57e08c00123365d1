options: {fontname: DejaVu Sans}

connectors:
  PICO:
    type: Raspberry Pi Pico W
    pins: [3, 4, 5, 6, 39, 31, 38]
    pinlabels: [GND, GP2, GP3, GP4, VSYS, GP26, GND]
    show_pincount: false
  CONTACT: {type: 3 × SS-01GL13-F in parallel, pinlabels: [C, "NO"], show_pincount: false}
  TILT: {type: SW-520D, pinlabels: [either leg, other leg], show_pincount: false}
  LAMP: {type: 5 mm LED, pinlabels: [short leg, "330 Ω, then long leg"], show_pincount: false}
  DIODE: {type: 1N5817, pinlabels: [banded end, plain end], show_pincount: false}
  BATTERY_DIVIDER: {type: 2 × 100 kΩ in series, pinlabels: [top, middle, bottom], show_pincount: false}
  POWER: {type: Slide switch, pinlabels: [end, middle], show_pincount: false}
  CHARGER:
    type: LiPo charger
    pinlabels: [BAT, GND]
    show_pincount: false
    notes: The protected cell<br />plugs in here.

cables:
  SWITCHES: {gauge: 28 AWG, colors: [BK, YE, GN, RD]}
  SUPPLY: {gauge: 26 AWG, colors: [OG, BU, BK]}
  SWITCHED: {gauge: 26 AWG, colors: [OG]}
  CELL: {gauge: 26 AWG, colors: [RD, BK]}

connections:
  - [PICO: [3, 4], SWITCHES: [1, 2], CONTACT: [1, 2]]
  - [PICO: [3, 5], SWITCHES: [1, 3], TILT: [1, 2]]
  - [PICO: [3, 6], SWITCHES: [1, 4], LAMP: [1, 2]]
  - [CHARGER: 1, CELL: 1, POWER: 2]
  - [CHARGER: 2, CELL: 2, BATTERY_DIVIDER: 3]
  - [POWER: 1, SWITCHED: 1, DIODE: 2]
  - [POWER: 1, SWITCHED: 1, BATTERY_DIVIDER: 1]
  - [DIODE: 1, SUPPLY: 1, PICO: 39]
  - [BATTERY_DIVIDER: [2, 3], SUPPLY: [2, 3], PICO: [31, 38]]
