/** A delta load from a watermark. It fails once, restarts in the same window, and then loads what has changed since. */
@NullMarked
package io.etltrail.samples.deltaload;

import org.jspecify.annotations.NullMarked;
