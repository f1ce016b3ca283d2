CREATE TABLE Country (
  CountryID INTEGER PRIMARY KEY,
  CountryName VARCHAR(50) NOT NULL UNIQUE
);
INSERT INTO Country VALUES (1, 'Canada'), (2, 'France'), (3, 'Germany'), (4, 'India'), (5, 'United Kingdom');

CREATE TABLE Customer (
  CustomerID INTEGER NOT NULL,
  CustomerName VARCHAR(50) NOT NULL,
  CustomerAmount DECIMAL(10,2),
  CustomerAddress VARCHAR(100),
  CustomerCountryID INTEGER REFERENCES Country (CountryID),
  CustomerIsActive BOOLEAN
);
