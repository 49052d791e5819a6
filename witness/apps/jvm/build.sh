# Builds the applications that are named, and fetches the OpenTelemetry agent.
set -eu
export MAVEN_OPTS="${MAVEN_OPTS:-} -XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
modules=.
for app; do
  modules="$modules,$app"
done
mvn --batch-mode --quiet --projects "$modules" package
