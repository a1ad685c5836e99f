/**
 * Turns settings into a started runtime, and finds the store and the kinds of log. It may depend on every other
 * package.
 */
@NullMarked
package io.etltrail.internal.setup;

import org.jspecify.annotations.NullMarked;
