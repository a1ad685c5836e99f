/**
 * Reads and writes XML templates, and turns SSIS's templates and packages into ours. It changes settings only through
 * the builder, and may read the setup and policy packages.
 */
@NullMarked
package io.etltrail.internal.template;

import org.jspecify.annotations.NullMarked;
