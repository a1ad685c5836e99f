/**
 * What the runtime asks of {@code logging-providers}, which listens to the application's logging. Depends on the model.
 */
@NullMarked
package io.etltrail.internal.capture;

import org.jspecify.annotations.NullMarked;
