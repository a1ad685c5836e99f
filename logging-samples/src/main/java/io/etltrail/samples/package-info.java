/** Starts the samples by name. Each sample has a package of its own, and depends on no other sample. */
@NullMarked
package io.etltrail.samples;

import org.jspecify.annotations.NullMarked;
