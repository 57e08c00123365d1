options: {fontname: DejaVu Sans}

connectors:
  PI:
    type: Raspberry Pi 5 header
    pins: [9, 11, 15, 20, 16, 22]
    pinlabels: [GND, GPIO17, GPIO22, GND, GPIO23, GPIO25]
    show_pincount: false
  RED_CONTACT: &contact {type: SS-01GL13-E under the plate, pinlabels: [C, "NO"], show_pincount: false}
  RED_LAMP: &lamp {type: 5 mm LED, pinlabels: [short leg, "330 Ω, then long leg"], show_pincount: false}
  BLUE_CONTACT: *contact
  BLUE_LAMP: *lamp

cables:
  RED_LEAD: &lead {gauge: 28 AWG, length: 1, colors: [BK, YE, RD]}
  BLUE_LEAD: *lead

connections:
  - [PI: [9, 11], RED_LEAD: [1, 2], RED_CONTACT: [1, 2]]
  - [PI: [9, 15], RED_LEAD: [1, 3], RED_LAMP: [1, 2]]
  - [PI: [20, 16], BLUE_LEAD: [1, 2], BLUE_CONTACT: [1, 2]]
  - [PI: [20, 22], BLUE_LEAD: [1, 3], BLUE_LAMP: [1, 2]]
