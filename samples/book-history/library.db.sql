CREATE TABLE Books (
  BookID INTEGER PRIMARY KEY AUTOINCREMENT,
  Title VARCHAR(100) NOT NULL,
  Author VARCHAR(100) NOT NULL,
  Price DECIMAL(10,2)
);
INSERT INTO Books (Title, Author, Price) VALUES
  ('Pride and Prejudice', 'Jane Austen', 350),
  ('Moby-Dick', 'Herman Melville', 480),
  ('War and Peace', 'Leo Tolstoy', 650),
  ('Frankenstein', 'Mary Shelley', 299.50),
  ('Don Quixote', 'Miguel de Cervantes', 540),
  ('Jane Eyre', 'Charlotte Brontë', 375);

CREATE TABLE BookHistory (
  BookID INTEGER PRIMARY KEY,
  Title VARCHAR(100) NOT NULL,
  Author VARCHAR(100) NOT NULL,
  Price DECIMAL(10,2)
);
