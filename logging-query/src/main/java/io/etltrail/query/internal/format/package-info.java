/**
 * What the commands and the dashboard share: their wording, their fields, and how they read typed values. It depends on
 * the public answers alone.
 */
@NullMarked
package io.etltrail.query.internal.format;

import org.jspecify.annotations.NullMarked;
