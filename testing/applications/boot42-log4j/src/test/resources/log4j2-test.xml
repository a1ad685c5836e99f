<Configuration>
  <Appenders>
    <Console name="out" follow="true">
      <PatternLayout pattern="%level %logger %msg%n%ex{short}"/>
    </Console>
  </Appenders>
  <Loggers>
    <Logger name="com.acme" level="debug"/>
    <AsyncLogger name="com.acme.apart" level="debug" additivity="false">
      <AppenderRef ref="out"/>
    </AsyncLogger>
    <Root level="warn">
      <AppenderRef ref="out"/>
    </Root>
  </Loggers>
</Configuration>
