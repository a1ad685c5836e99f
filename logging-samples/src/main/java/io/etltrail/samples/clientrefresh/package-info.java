/** A master with Java steps and stored procedures. The procedures log their own details, which the master totals. */
@NullMarked
package io.etltrail.samples.clientrefresh;

import org.jspecify.annotations.NullMarked;
