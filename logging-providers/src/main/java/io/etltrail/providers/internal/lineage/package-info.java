/** The log that sends runs and steps to an OpenLineage server. Depends on the SPI, the package above and the JSON of the file logs. */
@NullMarked
package io.etltrail.providers.internal.lineage;

import org.jspecify.annotations.NullMarked;
