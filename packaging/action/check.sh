#!/usr/bin/env bash
# Runs botscent check with the action's inputs, writes the outputs and ends as the command did.
# It keeps to bash 3.2, which macOS has.
set -euo pipefail

arguments=(check)

# Joined to its flag, a value cannot be read as another flag. The command validates it.
add_flag() {
  if [[ -n $2 ]]; then arguments+=("--$1=$2"); fi
}

add_flag_per_line() {
  local line
  while IFS= read -r line; do
    if [[ $line == *[![:space:]]* ]]; then add_flag "$1" "$line"; fi
  done <<<"$2"
}

add_flag origin "$BOTSCENT_ORIGIN"
add_flag deep "$BOTSCENT_DEEP"
add_flag project "$BOTSCENT_PROJECT"
add_flag base "$BOTSCENT_BASE"
add_flag_per_line header "$BOTSCENT_HEADER"
add_flag_per_line header-env "$BOTSCENT_HEADER_ENV"
add_flag timeout "$BOTSCENT_TIMEOUT"
add_flag insecure "$BOTSCENT_INSECURE"
add_flag chrome "$BOTSCENT_CHROME"
add_flag no-sandbox "$BOTSCENT_NO_SANDBOX"
add_flag no-browser "$BOTSCENT_NO_BROWSER"
add_flag real-time "$BOTSCENT_REAL_TIME"
add_flag wait "$BOTSCENT_WAIT"
add_flag require "$BOTSCENT_REQUIRE"
add_flag only "$BOTSCENT_ONLY"
add_flag report "$BOTSCENT_REPORT"
add_flag junit "$BOTSCENT_JUNIT"
# An empty value goes through to be refused: dropping it would let the old deploy pass the gate.
if [[ $BOTSCENT_EXPECT != "(nothing)" ]]; then arguments+=("--expect=$BOTSCENT_EXPECT"); fi

# A cancelled job signals only this shell, which runs its traps at once only while it is in wait.
"$RUNNER_TEMP/botscent-action/botscent" "${arguments[@]}" -- "$BOTSCENT_URL" &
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
