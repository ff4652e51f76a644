#!/usr/bin/env bash
# Runs botscent check, or crawl, with the action's inputs, writes the outputs and ends as the command did.
# It keeps to bash 3.2, which macOS has.
set -euo pipefail

# Git Bash would rewrite a value such as /account into a Windows path.
export MSYS2_ARG_CONV_EXCL='*'

case $BOTSCENT_CRAWL in
true) arguments=(crawl) ;;
false | "") arguments=(check) ;;
*)
  echo "botscent: the input crawl is true or false" >&2
  printf 'verdict=\nexit-code=64\n' >>"$GITHUB_OUTPUT"
  exit 64
  ;;
esac

# Joined to its flag, a value cannot be read as another flag. The command validates it.
add_flag() {
  if [[ -n $2 ]]; then arguments+=("--$1=$2"); fi
}

# Off is every switch's default, and the two commands do not have the same ones.
add_switch() {
  if [[ $2 != false ]]; then add_flag "$1" "$2"; fi
}

add_flag_per_line() {
  local line
  while IFS= read -r line; do
    if [[ $line == *[![:space:]]* ]]; then add_flag "$1" "$line"; fi
  done <<<"$2"
}

add_flag start "$BOTSCENT_START"
add_switch dev "$BOTSCENT_DEV"
add_flag origin "$BOTSCENT_ORIGIN"
add_switch deep "$BOTSCENT_DEEP"
add_flag project "$BOTSCENT_PROJECT"
add_flag base "$BOTSCENT_BASE"
add_flag_per_line header "$BOTSCENT_HEADER"
add_flag_per_line header-env "$BOTSCENT_HEADER_ENV"
add_flag timeout "$BOTSCENT_TIMEOUT"
add_switch insecure "$BOTSCENT_INSECURE"
add_flag chrome "$BOTSCENT_CHROME"
add_switch no-sandbox "$BOTSCENT_NO_SANDBOX"
add_switch no-browser "$BOTSCENT_NO_BROWSER"
add_switch real-time "$BOTSCENT_REAL_TIME"
add_flag wait "$BOTSCENT_WAIT"
add_flag require "$BOTSCENT_REQUIRE"
add_flag only "$BOTSCENT_ONLY"
add_switch report "$BOTSCENT_REPORT"
add_flag junit "$BOTSCENT_JUNIT"
add_flag html "$BOTSCENT_HTML"
add_flag compare "$BOTSCENT_COMPARE"
add_flag accept "$BOTSCENT_ACCEPT"
add_flag ends-at "$BOTSCENT_ENDS_AT"
add_flag max-pages "$BOTSCENT_MAX_PAGES"
add_flag jobs "$BOTSCENT_JOBS"
add_flag sitemap "$BOTSCENT_SITEMAP"
add_flag_per_line guarded "$BOTSCENT_GUARDED"
add_flag_per_line include "$BOTSCENT_INCLUDE"
add_flag_per_line exclude "$BOTSCENT_EXCLUDE"
add_switch no-deep "$BOTSCENT_NO_DEEP"
add_switch ignore-robots "$BOTSCENT_IGNORE_ROBOTS"
add_switch every-page "$BOTSCENT_EVERY_PAGE"
# An empty value goes through to be refused: dropping it would let the old deploy pass the gate.
if [[ $BOTSCENT_EXPECT != "(nothing)" ]]; then arguments+=("--expect=$BOTSCENT_EXPECT"); fi
if [[ -n $BOTSCENT_URL || (-z $BOTSCENT_START && $BOTSCENT_DEV != true) ]]; then arguments+=(-- "$BOTSCENT_URL"); fi

# A cancelled job signals only this shell, which runs its traps at once only while it is in wait.
"$RUNNER_TEMP/botscent-action/botscent" "${arguments[@]}" &
checker=$!
# shellcheck disable=SC2329 # the traps call it
forward() {
  interrupted=true
  kill -s "$1" "$checker" 2>/dev/null || true
}
trap 'forward INT' INT
trap 'forward TERM' TERM
trap 'forward HUP' HUP

interrupted=true
while $interrupted; do
  interrupted=false code=0
  wait "$checker" || code=$?
done

# The exit code stands for a verdict only when all the checks ran.
verdicts=(installed broken unverified)
verdict=
if [[ -z $BOTSCENT_ONLY ]]; then verdict=${verdicts[code]:-}; fi

printf 'verdict=%s\nexit-code=%s\n' "$verdict" "$code" >>"$GITHUB_OUTPUT"
exit "$code"
