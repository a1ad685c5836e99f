/** The read API of the command line, on the views. It never changes the store, and depends on {@code sql} alone. */
@NullMarked
package io.etltrail.jdbc.internal.read;

import org.jspecify.annotations.NullMarked;
