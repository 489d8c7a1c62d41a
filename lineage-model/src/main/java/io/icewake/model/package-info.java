@NullMarked
package io.icewake.model;

import org.jspecify.annotations.NullMarked;
