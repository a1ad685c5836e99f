<?xml version="1.0" encoding="UTF-8"?>
<template xmlns="urn:etltrail:template:1">
  <log name="events" type="xml" description="For the operators"/>
  <log name="audit" type="text" description="A line for each record, for the auditors">
    <setting name="content" value="records"/>
  </log>
  <log name="shipper" type="jsonl" description="For a log shipper"/>
  <events level="basic"/>
  <job name="load_rates">
    <step name="publish">
      <events logs="store, shipper"/>
    </step>
  </job>
</template>
