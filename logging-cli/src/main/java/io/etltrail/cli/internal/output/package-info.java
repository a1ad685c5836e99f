/** Prints what the read API returns, as tables for people and as JSON or CSV for scripts. */
@NullMarked
package io.etltrail.cli.internal.output;

import org.jspecify.annotations.NullMarked;
