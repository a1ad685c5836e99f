/**
 * Works out what the log means: what is usual, what needs attention, and why records failed. It depends on the read API, and prints nothing.
 */
@NullMarked
package io.etltrail.cli.internal.insight;

import org.jspecify.annotations.NullMarked;
