<?xml version="1.0"?>
<DTSLoggingTemplate xmlns="www.microsoft.com/SqlServer/Dts" Name="Errors">
  <EventsFilter Name="OnError">
    <Filter>
      <Computer>true</Computer>
      <Operator>false</Operator>
      <SourceName>false</SourceName>
      <SourceID>true</SourceID>
      <ExecutionID>false</ExecutionID>
      <MessageText>true</MessageText>
      <DataBytes>false</DataBytes>
    </Filter>
  </EventsFilter>
  <EventsFilter Name="OnPreValidate"/>
</DTSLoggingTemplate>
