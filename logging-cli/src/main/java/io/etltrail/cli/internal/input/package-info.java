/** Reads times and ages as people type them, and refuses what could mean two things. Depends on the model alone. */
@NullMarked
package io.etltrail.cli.internal.input;

import org.jspecify.annotations.NullMarked;
