/**
 * Acts on failed records by loading them again or resolving them by hand. Unlike {@link io.etltrail.query.LogReader},
 * these classes write to the store. The package depends on the queries, which do not depend on it.
 */
@NullMarked
package io.etltrail.repair;

import org.jspecify.annotations.NullMarked;
