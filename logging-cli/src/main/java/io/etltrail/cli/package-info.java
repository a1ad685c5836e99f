/** The commands. They read through the store's read API, and print through {@code output}. */
@NullMarked
package io.etltrail.cli;

import org.jspecify.annotations.NullMarked;
