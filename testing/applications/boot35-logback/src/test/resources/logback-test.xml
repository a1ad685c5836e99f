<configuration>
  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%level %logger %msg%n%ex{short}</pattern>
    </encoder>
  </appender>
  <logger name="com.acme" level="debug"/>
  <logger name="com.acme.apart" additivity="false">
    <appender-ref ref="out"/>
  </logger>
  <root level="warn">
    <appender-ref ref="out"/>
  </root>
</configuration>
