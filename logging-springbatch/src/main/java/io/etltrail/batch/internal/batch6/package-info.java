/**
 * Follows jobs, steps and items through Spring Batch, and reports them to the core through
 * {@code io.etltrail.integration}. It is written for Batch 6. The build makes the module for 5.2 from it by rewriting
 * the imports, apart from {@code BatchVersion}.
 */
@NullMarked
package io.etltrail.batch.internal.batch6;

import org.jspecify.annotations.NullMarked;
