#!/usr/bin/env bash
# Installs or upgrades Slamcup on Raspberry Pi OS (64-bit, Bookworm or Trixie). docs/pi.md is its manual.
set -euo pipefail
umask 022

here=$(cd "$(dirname "$0")" && pwd)
home=/opt/slamcup
hotspot=/etc/NetworkManager/system-connections/slamcup.nmconnection
usage="Usage: sudo $0 [--role both|hub|table] [--user NAME] [--access-point SSID [--channel 1-11] | --no-access-point]"

fail() {
  echo "install.sh: $*" >&2
  exit 2
}

booted() { [ -d /run/systemd/system ]; }
installed() { [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]; }
remembered() { cat "$home/$1" 2>/dev/null || echo "$2"; }

read_options() {
  role=$(remembered role both)
  user=$(remembered user "${SUDO_USER:-}")
  ssid='' channel='' drop_hotspot=''
  while [ $# -gt 0 ]; do
    case $1 in
      --role | --user | --access-point | --channel) [ -n "${2:-}" ] || fail "$1 needs a value. $usage" ;;&
      --role) role=$2 && shift ;;
      --user) user=$2 && shift ;;
      --access-point) ssid=$2 && shift ;;
      --channel) channel=$2 && shift ;;
      --no-access-point) drop_hotspot=yes ;;
      -h | --help) echo "$usage" && exit ;;
      *) fail "There is no option $1. $usage" ;;
    esac
    shift
  done
  case $role in
    both) services=(table hub) ;;
    hub | table) services=("$role") ;;
    *) fail "The role is both, hub or table, not $role." ;;
  esac
  [[ $ssid != *[[:cntrl:]]* ]] || fail "A network's name cannot hold a tab or a line break."
  [ "$(printf %s "$ssid" | wc -c)" -le 32 ] || fail "A network's name is at most 32 bytes."
  [[ $channel =~ ^([1-9]|1[01])?$ ]] || fail "Choose a channel from 1 to 11, which a Pico W can join in any country."
  [ -z "$channel" ] || [ -n "$ssid" ] || fail "--channel goes with --access-point."
}

check_machine() {
  [ "$(id -u)" = 0 ] || fail "Run it with sudo."
  [ "$(id -u -- "$user" 2>/dev/null || echo 0)" != 0 ] ||
    fail "Name the ordinary user who will run Slamcup: --user NAME."
  [ "$(getconf LONG_BIT)" = 64 ] || fail "OpenCV and onnxruntime need the 64-bit Raspberry Pi OS."
  release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  case $release in
    bookworm | trixie) ;;
    *) fail "This needs Bookworm or Trixie, not ${release:-this system}." ;;
  esac
}

install_packages() {
  local wanted=(python3-venv python3-numpy) had_mosquitto=''
  installed mosquitto && had_mosquitto=yes
  [ "$role" = hub ] || wanted+=(mosquitto)
  [ -z "$ssid" ] || wanted+=(network-manager dnsmasq-base wpasupplicant)
  apt-get update -qq
  # From apt, since picamera2 must match libcamera, and pip's lgpio is an empty stub on Python 3.13.
  for package in python3-lgpio python3-picamera2; do
    if apt-cache show "$package" >/dev/null 2>&1; then
      wanted+=("$package")
    else
      echo "This system has no $package, so it will serve only USB and wireless cups and USB cameras."
    fi
  done
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${wanted[@]}"
  # `slamcup table` runs a broker of its own, so the one that apt has just switched on is not needed.
  if [ "$role" != hub ] && [ -z "$had_mosquitto" ]; then
    switch_off mosquitto.service
  fi
}

# The new copy is built beside the old, which goes on working if anything here fails.
install_slamcup() {
  mkdir -p "$home"
  fresh=$(mktemp -d "$home/venv.XXXXXX")
  trap 'rm -rf "$fresh"' EXIT
  chmod 755 "$fresh"
  /usr/bin/python3 -m venv --system-site-packages "$fresh"
  # Piper is carried over, or a table that has a voice would no longer start.
  local extra=''
  if "$home/current/bin/pip" show --quiet piper-tts 2>/dev/null; then extra='[voice]'; fi
  "$fresh/bin/pip" install --quiet --constraint "$here/constraints-$release.txt" "$here/../..$extra"
  "$fresh/bin/python" -P -c 'from vision.reader import Reader; Reader()'
  trap - EXIT
  ln -sfn "$fresh" "$home/current"
  ln -sfn "$home/current/bin/slamcup" /usr/local/bin/slamcup
}

switch_off() {
  systemctl disable --quiet "$1" 2>/dev/null || true
  if booted; then systemctl stop "$1" || true; fi
}

install_services() {
  for group in audio dialout gpio video; do
    if getent group "$group" >/dev/null; then usermod --append --groups "$group" "$user"; fi
  done
  install -m 644 "$here"/slamcup-*@.service /etc/systemd/system/
  if booted; then systemctl daemon-reload; fi
  for service in hub table; do
    switch_off "slamcup-$service@$(remembered user "$user").service"
  done
  echo "$role" >"$home/role"
  echo "$user" >"$home/user"
  for service in "${services[@]}"; do
    systemctl enable --quiet "slamcup-$service@$user.service"
    if booted; then systemctl start "slamcup-$service@$user.service"; fi
  done
  find "$home" -maxdepth 1 -name 'venv.*' ! -path "$fresh" -exec rm -rf {} +
}

# Left to itself, NetworkManager picks the channel from the name, and may pick 12 or 13.
# A Pico W has only the 2.4 GHz band. With protected management frames, nobody can join a Pi 4.
hotspot_profile() {
  local ssid=$1 channel=$2 password=$3 profile
  profile=$(nmcli --offline connection add type wifi con-name slamcup ssid "$ssid" \
    connection.autoconnect-priority 100 wifi.mode ap wifi.band bg wifi.channel "$channel" \
    ipv4.method shared ipv6.method disabled wifi-sec.key-mgmt wpa-psk wifi-sec.proto rsn \
    wifi-sec.pairwise ccmp wifi-sec.group ccmp wifi-sec.pmf disable) || return
  # The password is added here, since any user can read a command's arguments.
  echo "${profile/\[wifi-security\]/[wifi-security]$'\n'psk=$password}"
}

wifi_settings() {
  local name=${1//\\/\\\\}
  printf 'name = "%s"\npassword = "%s"\n' "${name//\"/\\\"}" "$2"
}

# Neither change is applied now, which could cut the connection that this runs over.
set_up_wifi() {
  local password profile settings
  settings=$(getent passwd "$user" | cut -d: -f6)/.local/share/slamcup/wifi.toml
  install -D -m 644 "$here/wifi.conf" /etc/NetworkManager/conf.d/slamcup-wifi.conf
  [ -z "$drop_hotspot" ] || rm -f "$hotspot" "$settings"
  [ -n "$ssid" ] || return 0
  password=$(sed -n 's/^psk=//p' "$hotspot" 2>/dev/null || true)
  password=${password:-$(od -An -N8 -tx1 /dev/urandom | tr -d ' ')}
  channel=${channel:-$(sed -n 's/^channel=//p' "$hotspot" 2>/dev/null || true)}
  profile=$(hotspot_profile "$ssid" "${channel:-6}" "$password")
  install -D -m 600 /dev/stdin "$hotspot" <<<"$profile"
  # shellcheck disable=SC2016  # The user's own shell expands them.
  wifi_settings "$ssid" "$password" |
    runuser -u "$user" -- sh -c 'mkdir -p "${1%/*}" && umask 077 && cat >"$1"' sh "$settings"
  echo "After a reboot this Pi offers the network \"$ssid\", with the password $password."
}

[ "${BASH_SOURCE[0]}" = "$0" ] || return 0 # The tests load only the functions.
read_options "$@"
check_machine
install_packages
install_slamcup
install_services
set_up_wifi
echo "Slamcup is installed for $user. Its data is in ~$user/.local/share/slamcup, which upgrades leave alone."
[ "$role" = table ] || echo "On a new rig, run: slamcup init"
echo "Then reboot."
