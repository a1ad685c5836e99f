/** The log that sends entries to a Kafka topic. Depends on the SPI, the package above, the JSON of the file logs and, optionally, Kafka's client. */
@NullMarked
package io.etltrail.providers.internal.kafka;

import org.jspecify.annotations.NullMarked;
