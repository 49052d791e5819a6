# These applications live for seconds, so the optimising compiler and a parallel collector would only cost time.
JAVA_TOOL_OPTIONS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
JAVA_TOOL_OPTIONS="$JAVA_TOOL_OPTIONS '-javaagent:$PLATFORM_DIR/target/opentelemetry-javaagent.jar'"

# Each instrumentation slows the start. The agent's cloud resource detectors are off by default.
JAVA_TOOL_OPTIONS="$JAVA_TOOL_OPTIONS -Dotel.instrumentation.common.default-enabled=false"
for name in executors jdbc r2dbc tomcat servlet spring-webmvc netty reactor spring-webflux \
  ktor kotlinx-coroutines opentelemetry-api quarkus-resteasy-reactive; do
  JAVA_TOOL_OPTIONS="$JAVA_TOOL_OPTIONS -Dotel.instrumentation.$name.enabled=true"
done
export JAVA_TOOL_OPTIONS

if [ -f target/classpath ]; then
  CLASSPATH="target/classes:$(cat target/classpath)"
  export CLASSPATH
fi
