/**
 * The commands, of which only {@code Main} is public: this module offers no Java API. They read through the store's read
 * API, and print through {@code internal.output}.
 */
@NullMarked
package io.etltrail.cli;

import org.jspecify.annotations.NullMarked;
