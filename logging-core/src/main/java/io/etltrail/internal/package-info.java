/** Small helpers that every layer may use. They depend on the JDK alone. */
@NullMarked
package io.etltrail.internal;

import org.jspecify.annotations.NullMarked;
