/** What the logs in SSIS's layouts share, in a table or in a file. Depends on the SPI. */
@NullMarked
package io.etltrail.internal.layout;

import org.jspecify.annotations.NullMarked;
