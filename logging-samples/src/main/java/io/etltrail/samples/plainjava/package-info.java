/** A job with no Spring. An XML template sends its log to several places. */
@NullMarked
package io.etltrail.samples.plainjava;

import org.jspecify.annotations.NullMarked;
