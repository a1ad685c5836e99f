<template xmlns="urn:etltrail:template:1" strict="true" quota="1GB">
  <store schema-mode="validate" password="${env:LOG_PASSWORD}"/>
  <log name="audit" type="adf">
    <setting name="key-column" value="Sku"/>
    <setting name="columns" value="Name"/>
  </log>
  <events level="errors" logs="store"/>
  <records key="sku"/>
</template>
