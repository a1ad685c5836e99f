/**
 * The meters themselves, which a job's process and the dashboard both publish. It knows nothing of the store.
 */
@NullMarked
package io.etltrail.micrometer.internal;

import org.jspecify.annotations.NullMarked;
