/** A CSV import with skips and filters. It has no logging code: the starter and one setting do it all. */
@NullMarked
package io.etltrail.samples.csvimport;

import org.jspecify.annotations.NullMarked;
